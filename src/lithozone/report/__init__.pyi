from .maps import MapKind as MapKind
from .maps import map_values as map_values
from .maps import top_places as top_places
from .page import Section as Section
from .page import write_page as write_page
from .tops_validation import write_tops_validation as write_tops_validation
