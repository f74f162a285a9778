resource "helm_release" "this" {
  name       = var.name
  namespace  = var.namespace
  repository = var.repository
  chart      = var.chart
  version    = var.chart_version
  values     = var.values

  # The provider's write-only `set_wo` drops its values from the release at any update that leaves their revision alone.
  set_sensitive = length(nonsensitive(keys(var.secret_values))) == 0 ? null : [
    for path in nonsensitive(keys(var.secret_values)) : {
      name = path
      type = "string"
      # Helm would end the value at a comma, and read one that starts with a brace as a list.
      value = replace(var.secret_values[path], "/[\\\\,{]/", "\\$0")
    }
  ]

  atomic          = var.atomic
  cleanup_on_fail = var.atomic
  wait            = true
  wait_for_jobs   = var.wait_for_jobs
  timeout         = var.timeout_seconds
  skip_crds       = var.skip_crds
  max_history     = 10
}
