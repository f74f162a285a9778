
# Each key under `use` is a stack, from the blueprint of that name.
after: [{{cloud}}/staging]
use:
  bootstrap:
    with: {storage: *storage}
  network:
    with: {cidr: 10.2.0.0/16}
