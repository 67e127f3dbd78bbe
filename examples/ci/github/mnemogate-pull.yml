# Opens a pull request when approved text, such as a shared rulebook, is newer than main's.
# It has the settings of mnemogate.yml, and Actions must be allowed to create pull requests.
name: Approved text
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
jobs:
  pull:
    runs-on: ubuntu-latest
    environment: mnemogate
    env:
      MNEMOGATE_URL: ${{ vars.MNEMOGATE_URL }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        env:
          MNEMOGATE_CLIENT: ${{ vars.MNEMOGATE_CLIENT }}
        run: pip install "$MNEMOGATE_CLIENT"
      - name: Pull
        env:
          MNEMOGATE_KEY: ${{ secrets.MNEMOGATE_KEY }}
          GH_TOKEN: ${{ github.token }}
        run: |
          mnemogate-client pull
          git add --all
          git diff --cached --quiet && exit
          git switch --create mnemogate-pull
          git -c user.name=Mnemogate -c user.email=mnemogate@invalid commit -m "Pull approved text"
          git push --force origin mnemogate-pull
          link=$(gh pr list --head mnemogate-pull --json url,isCrossRepository \
            --jq '.[] | select(.isCrossRepository | not) | .url')
          [ -n "$link" ] || link=$(gh pr create --base main --head mnemogate-pull --fill)
          # What a workflow's own token does starts no other workflow.
          mnemogate-client review --base origin/main --url "$link" || [ $? = 1 ]
