from .basin import basin_field as basin_field
from .offshore import offshore_field as offshore_field
from .synthetic import Synthetic as Synthetic
from .tidal import tidal_field as tidal_field
from .writing import write_field as write_field
