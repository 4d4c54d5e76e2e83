"""The methods of filling a curve, by name."""

from lithozone.learning.registry import Registry

from .filling import CurveFiller

#: The methods of filling a curve: a mapping from each one's name to its class.
METHODS = Registry[CurveFiller]("logs", {CurveFiller.method: "CurveFiller"})
