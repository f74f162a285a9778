# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
use:
  hello:
    with: {file: hello.txt}
