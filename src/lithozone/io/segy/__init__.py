"""SEG-Y cubes."""
