# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
# Its account and its backend are in config.yaml.
use:
  bootstrap:
    with: {storage: {{storage}}}
  network:
    with: {cidr: 10.0.0.0/16}
