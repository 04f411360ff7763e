from chatview.analysers.participation.analyser import Participation

__all__ = ["Participation"]
