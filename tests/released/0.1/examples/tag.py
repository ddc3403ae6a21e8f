import timesmith

for timex in timesmith.tag("It shut on Friday for two days.", lang="en", dct="2021-03-10"):
    print(timex.text, timex.value, timex.earliest)
