from .page import Section as Section
from .page import write_page as write_page
from .maps import MapKind as MapKind
from .maps import map_values as map_values
from .tops_validation import write_tops_validation as write_tops_validation
from .maps import top_places as top_places
