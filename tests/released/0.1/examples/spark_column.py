from timesmith.spark import with_timexes

tagged = with_timexes(frame, "body", dct="published", tagger=timesmith.Tagger(pack="mine"))
tagged.select("id", functions.inline("tagged.timexes"))
tagged.where("tagged.error is not null")
