rules:
  unpinned-uses:
    config:
      policies:
        # A consumer names the platform by the ref in its config.yaml, usually a release tag.
        acme/y-iac/*: ref-pin
        "*": hash-pin
  secrets-outside-env:
    # The caller passes these secrets to jobs that must have no environment: naming one
    # would ask for approval, and give a plan job the OIDC subject that may apply.
    # The platform's own workflows start only from a tag or by hand, never from a pull request.
    ignore: [accept.yml, compat.yml, consumers.yml, drift.yml, pipeline.yml, plan.yml, rounds.yml, self-test.yml, wave.yml]
