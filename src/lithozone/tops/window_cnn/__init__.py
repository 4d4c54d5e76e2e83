"""The published window-CNN zonation: zones as images, named by a 2-D network, and found by sliding windows."""

from .evaluation import NamingEvaluation, evaluate_naming
from .picker import WindowCNN
from .zonation import Zonation

__all__ = ["NamingEvaluation", "WindowCNN", "Zonation", "evaluate_naming"]
