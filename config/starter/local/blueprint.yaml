description: A greeting in a file.
inputs:
  file: {type: string, description: Where the greeting goes., default: !sub "hello-${yiac.env}.txt"}
