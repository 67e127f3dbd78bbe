"""Default Presidio, for a Python of its own: texts in on stdin, spans out on stdout, as JSON."""

import json
import sys

if __name__ == "__main__":
    import en_core_web_lg  # noqa: F401  # or Presidio would download it
    import tldextract
    from presidio_analyzer import AnalyzerEngine

    # The one departure from the defaults: the bundled list of domain suffixes, not a download.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    engine = AnalyzerEngine()
    found = [engine.analyze(text, language="en") for text in json.load(sys.stdin)]
    json.dump([[(at.start, at.end, at.entity_type) for at in each] for each in found], sys.stdout)
