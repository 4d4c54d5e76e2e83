"""The sources of evidence on a top, a module each."""

from . import bed_edges, correlation, presence, structure

#: To add a source, write its module and list it here. The networks, which read some of these, come after them.
SOURCES = (structure.SOURCE, correlation.SOURCE, bed_edges.SOURCE, presence.SOURCE)
