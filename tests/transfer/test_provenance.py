import re

import pytest
from pyld import jsonld

from memory.documents.actions import limit_reviewer
from tests.gate.commands import run
from tests.records.support import write
from tests.support.installation import CHECKOUT
from tests.support.world import SKILL, entry_with, ok, refusal, replace

PROV, TERMS = "http://www.w3.org/ns/prov#", "urn:mnemogate:terms:"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
WORDS = '- Say "@context": <b>héllo</b>.'


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(url, options=None):
        raise AssertionError(f"It asked for {url}.")

    monkeypatch.setattr(jsonld, "_default_document_loader", refuse)


class Graph(dict):
    def __init__(self, document):
        super().__init__((node["@id"], node) for node in jsonld.expand(document))

    def typed(self, name):
        return [node for node in self.values() if TERMS + name in node["@type"]]

    def follow(self, node, *names):
        for name in names:
            [link] = node[PROV + name]
            node = self[link["@id"]]
        return node


def text(node):
    return node[PROV + "value"][0]["@value"].strip()


def test_an_entry_leads_to_what_it_replaced_its_evidence_and_its_people(world, rules):
    record = write(world.agent, "A private remark.")
    changes = [replace(rules, "Greet", WORDS)]
    world.approve(world.agent.propose("rules", changes=changes, evidence=[record["id"]]))
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", revocation))
    world.agent.propose("rules", changes=[replace(rules, "Hand over", "- Still pending.")])
    response = world.viewer.get(
        "/documents/rules/provenance", headers={"Accept": "application/ld+json"}
    )
    assert response["Content-Type"] == "application/ld+json"
    assert not re.search(b"private remark|Still pending", response.content)
    graph = Graph(response.json())

    [live] = [each for each in graph.typed("Version") if TERMS + "entries" in each]
    entries = [graph[link["@id"]] for link in live[TERMS + "entries"][0]["@list"]]
    served = world.agent.read("/documents/rules")["entries"]
    assert [*map(text, entries)] == [each["text"].strip() for each in served]
    [new] = [each for each in entries if text(each) == WORDS]
    assert text(graph.follow(new, "wasRevisionOf")) == "- Greet the customer by name."
    assert graph.follow(new, "wasDerivedFrom")["@id"] == f"urn:mnemogate:{record['id']}"
    author = graph.follow(new, "wasGeneratedBy", "wasAssociatedWith")
    assert PROV + "SoftwareAgent" in author["@type"]
    approval = graph[graph.follow(new, "wasGeneratedBy")[PROV + "wasInformedBy"][0]["@id"]]
    revoked = graph[f"urn:mnemogate:{revocation['entry']}"]
    for activity in (approval, graph.follow(revoked, "wasInvalidatedBy")):
        person = graph.follow(activity, "wasAssociatedWith")
        assert PROV + "Activity" in activity["@type"]
        assert PROV + "Person" in person["@type"]
        assert person[LABEL] == [{"@value": "reviewer-acme"}]

    triples = jsonld.to_rdf(response.json())["@default"]
    links = {t["object"]["value"] for t in triples if t["object"]["type"] == "IRI"}
    assert {each for each in links if not each.startswith(("http:", TERMS))} <= graph.keys()
    earlier = Graph(world.viewer.read("/documents/rules/provenance?version=1"))
    assert len(earlier.typed("Version")) == len(earlier.typed("Proposal")) == 1


def test_the_page_and_the_command_give_the_same_file(world, rules, tmp_path, monkeypatch):
    run(world, "export", "rules", "--format", "jsonld", "--to", tmp_path)
    page = world.viewer.browser.get(world.url("document", rules["id"])).text
    [link] = re.findall(r'href="([^"]+)">Download where each entry came from', page)
    assert world.viewer.browser.get(link).content == (tmp_path / "rules.jsonld").read_bytes()

    monkeypatch.chdir(tmp_path)
    [example] = re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs/reference/audit.md").read_text(), re.S
    )
    exec(example, names := {})
    assert len(names["approvals"]) == 2


def test_a_skill_has_paths_and_bytes(world):
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL, "a.png": {"base64": "AP8="}})
    graph = Graph(world.viewer.read("/documents/track-parcel/provenance"))
    files = {each[TERMS + "path"][0]["@value"]: each for each in graph.typed("EntryRevision")}
    assert files["a.png"][TERMS + "bytes"][0]["@value"] == "AP8="


def test_who_may_not_have_it(world, rules, elsewhere):
    path = f"/documents/{rules['id']}/provenance"
    limit_reviewer(world.operator, world.reviewer.holder.user_id, [])
    refusal(world.agent.get(path), 403)
    refusal(world.reviewer.get(path), 404)
    refusal(elsewhere.admin.get(path), 404)
    refusal(world.viewer.get(f"{path}?version=9"), 404)
    refusal(world.viewer.get(f"{path}?version=x"), 400)
