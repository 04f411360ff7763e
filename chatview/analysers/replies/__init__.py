from chatview.analysers.replies.analyser import Replies

__all__ = ["Replies"]
