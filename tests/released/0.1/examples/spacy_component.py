nlp = spacy.blank("de")
nlp.add_pipe("timesmith", config={"dct": "2021-03-10"})
doc = nlp("Es war gestern.")
for span in doc.spans["timexes"]:
    print(span.text, span.label_, span.kb_id_, span._.timex["earliest"])
