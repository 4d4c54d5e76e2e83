"""The methods of classifying facies from elastic attributes, by name."""

from lithozone.learning.registry import Registry

from .classifier import ElasticClassifier

#: The classifiers of elastic logs: a mapping from each one's name to its class.
METHODS = Registry[ElasticClassifier]("elastic", {ElasticClassifier.method: "ElasticClassifier"})
