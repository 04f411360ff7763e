from chatview.analysers.language.analyser import Language

__all__ = ["Language"]
