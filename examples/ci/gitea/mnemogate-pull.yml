# Opens a pull request when approved text, such as a shared rulebook, is newer than main's.
# It has the settings of mnemogate.yml, and the secret MNEMOGATE_PUSH_TOKEN: an account's token
# with write:repository, since what the workflow's own token does starts no review.
name: Approved text
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
jobs:
  pull:
    runs-on: ubuntu-latest
    env:
      MNEMOGATE_URL: ${{ vars.MNEMOGATE_URL }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          token: ${{ secrets.MNEMOGATE_PUSH_TOKEN }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        env:
          MNEMOGATE_CLIENT: ${{ vars.MNEMOGATE_CLIENT }}
        run: pip install "$MNEMOGATE_CLIENT"
      - name: Pull
        env:
          MNEMOGATE_KEY: ${{ secrets.MNEMOGATE_KEY }}
        # A push to refs/for/ opens the topic's pull request, or updates it.
        run: |
          mnemogate-client pull
          git add --all
          git diff --cached --quiet && exit
          git -c user.name=Mnemogate -c user.email=mnemogate@invalid commit -m "Pull approved text"
          git push origin HEAD:refs/for/main -o topic=mnemogate-pull -o force-push=true
