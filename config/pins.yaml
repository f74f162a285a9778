# What a platform release runs. scripts/tools installs the same versions for the tests.
engines:
  opentofu: 1.11.5
  terraform: 1.15.5
tools:
  infracost: 0.10.42
  opa: 1.17.0
  terragrunt: 1.0.6
  tflint: 0.62.1
  trivy: 0.70.0
providers:
  aws: {source: hashicorp/aws, version: 6.46.0}
  azuread: {source: hashicorp/azuread, version: 3.8.0}
  azurerm: {source: hashicorp/azurerm, version: 4.74.0}
  github: {source: integrations/github, version: 5.45.0}
  google: {source: hashicorp/google, version: 7.33.0}
  local: {source: hashicorp/local, version: 2.9.0}
  random: {source: hashicorp/random, version: 3.9.0}
# A consumer that gives one of these a source and version of its own keeps them.
default_providers:
  archive: {source: hashicorp/archive, version: 2.8.0}
  grafana: {source: grafana/grafana, version: 4.29.0}
  helm: {source: hashicorp/helm, version: 3.1.2}
  kubernetes: {source: hashicorp/kubernetes, version: 3.1.0}
  "null": {source: hashicorp/null, version: 3.3.0}
  time: {source: hashicorp/time, version: 0.14.0}
  tls: {source: hashicorp/tls, version: 4.3.0}
