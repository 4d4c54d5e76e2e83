"""The methods of classifying facies from elastic attributes, by name."""

from lithozone.learning.registry import Registry

from .classifier import ElasticClassifier

METHODS = Registry[ElasticClassifier]("elastic", {ElasticClassifier.method: "ElasticClassifier"})
