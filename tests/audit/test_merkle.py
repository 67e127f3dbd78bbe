import json
from base64 import b64decode

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit import merkle, notes
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from tests.support import corpus


def holds(vector):
    hashes = {
        name: b64decode(vector[name] or "") for name in vector if name.startswith(("root", "leafH"))
    }
    proof = [b64decode(each) for each in vector["proof"] or []]
    try:
        if "leafIdx" in vector:
            place = vector["leafIdx"], vector["treeSize"]
            merkle.verify_inclusion(*place, hashes["leafHash"], proof, hashes["root"])
        else:
            sizes = vector["size1"], vector["size2"]
            merkle.verify_consistency(*sizes, hashes["root1"], hashes["root2"], proof)
    except Invalid:
        return False
    return True


@pytest.mark.parametrize("folder", corpus.each("merkle"))
def test_every_vector_gives_the_right_answer(folder):
    vectors = {path: json.loads(path.read_text()) for path in folder.rglob("*.json")}
    assert vectors
    assert not [path for path, vector in vectors.items() if holds(vector) == vector["wantErr"]]


def root_by_the_book(leaves):
    if len(leaves) == 1:
        return leaves[0]
    split = max(2**n for n in range(10) if 2**n < len(leaves))
    return merkle.node_hash(root_by_the_book(leaves[:split]), root_by_the_book(leaves[split:]))


def test_roots_and_proofs_agree_with_the_definition():
    leaves = [merkle.leaf_hash(bytes([n])) for n in range(40)]
    tree, stored, roots = merkle.Frontier(), [], {}

    def fetch(positions):
        return [stored[each] for each in positions]

    for size, leaf in enumerate(leaves, 1):
        stored += tree.append(leaf)
        root = roots[size] = root_by_the_book(leaves[:size])
        assert tree.root == merkle.Frontier(size, fetch).root == root
        for n in range(size):
            merkle.verify_inclusion(
                n, size, leaves[n], merkle.inclusion_proof(n, size, fetch), root
            )
            proof = merkle.consistency_proof(n + 1, size, fetch)
            merkle.verify_consistency(n + 1, size, roots[n + 1], root, proof)


KEY = "example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k"
TEXT = "This is an example message.\n"
SIGNATURE = (
    "— example.com/foo Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFX"
    "mRKuwHjG1Yu72IneyaQM=\n"
)


def test_the_specifications_note_opens_among_unknown_signers():
    stranger = notes.sign(TEXT, "witness", Ed25519PrivateKey.generate()).removeprefix(f"{TEXT}\n")
    assert notes.open_note(f"{TEXT}\n{stranger * 16}{SIGNATURE}", KEY) == TEXT


@pytest.mark.parametrize(
    "note", ["", TEXT, f"{TEXT}\n", f"X{TEXT}\n{SIGNATURE}", f"{TEXT}\n{SIGNATURE[:-1]}"]
)
def test_other_notes_do_not(note):
    with pytest.raises(Invalid):
        notes.open_note(note, KEY)


def test_a_checkpoint_counts_only_for_its_own_log():
    key = Ed25519PrivateKey.generate()
    note = notes.sign(LogCheckpoint("theirs", 1, 0, merkle.EMPTY_ROOT).text, "ours", key)
    with pytest.raises(Invalid, match="another log"):
        LogCheckpoint.open(note, notes.verifier_key("ours", key.public_key()))
