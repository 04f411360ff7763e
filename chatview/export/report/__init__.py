"""One self-contained HTML page about a selection."""

from chatview.export.report.page import REPORT_SUFFIXES, report_page, write_report

__all__ = ["REPORT_SUFFIXES", "report_page", "write_report"]
