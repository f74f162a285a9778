
# Each key under `use` is a stack, from the blueprint of that name.
after: [{{cloud}}/dev]
use:
  bootstrap:
    with: {storage: *storage}
  network:
    with: {cidr: 10.1.0.0/16}
