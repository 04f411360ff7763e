from chatview.analysers.entities.analyser import Entities

__all__ = ["Entities"]
