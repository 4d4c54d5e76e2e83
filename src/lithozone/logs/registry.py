"""The methods of filling a curve, by name."""

from lithozone.learning.registry import Registry

from .filling import CurveFiller

METHODS = Registry[CurveFiller]("logs", {CurveFiller.method: "CurveFiller"})
