from chatview.analysers.timing.analyser import Timing

__all__ = ["Timing"]
