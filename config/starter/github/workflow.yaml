      # The plan App's key. The GitHub environment holds the apply App's under the same name.
      IAC_GITHUB_APP_KEY: ${{ secrets.IAC_GITHUB_APP_KEY }}
