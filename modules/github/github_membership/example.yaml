github_membership:
  - name: octocat
    role: admin
  - name: hubot
