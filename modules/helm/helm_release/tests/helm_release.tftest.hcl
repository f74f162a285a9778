mock_provider "helm" {}

variables {
  name          = "shop"
  namespace     = "shop"
  chart         = "shop"
  chart_version = "1.4.2"
}

run "rolls_back_and_keeps_a_secret_whole" {
  command = plan

  variables {
    secret_values = { "auth.password" = "{a,b\\c" }
  }

  assert {
    condition     = helm_release.this.atomic && helm_release.this.wait
    error_message = "A release that does not become ready must be rolled back."
  }

  assert {
    condition     = helm_release.this.set_sensitive[0].value == "\\{a\\,b\\\\c"
    error_message = "A secret's braces, commas and backslashes must be escaped for Helm."
  }
}

run "rejects_a_range_of_versions" {
  command = plan

  variables {
    chart_version = "^1.4"
  }

  expect_failures = [var.chart_version]
}

run "rejects_a_secret_in_a_list" {
  command = plan

  variables {
    secret_values = { "env[0].value" = "example" }
  }

  expect_failures = [var.secret_values]
}

run "rejects_a_secret_under_an_escaped_dot" {
  command = plan

  variables {
    secret_values = { "config.github\\.token" = "example" }
  }

  expect_failures = [var.secret_values]
}
