# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
production: true # One App applies in all three environments, so each needs the care of production.
after: [{{cloud}}/dev]
use:
  variables:
    with: {log_level: info}
