from chatview.analysers.sentiment.analyser import Sentiment

__all__ = ["Sentiment"]
