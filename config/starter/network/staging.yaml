# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
# It shares dev's account and identities until config.yaml declares its own, and this file chooses them.
after: [{{cloud}}/dev]
use:
  network:
    with: {cidr: 10.1.0.0/16}
