# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
use:
  network:
    with: {cidr: 10.0.0.0/16}
