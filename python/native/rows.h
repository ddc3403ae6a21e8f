#pragma once

#include <pybind11/pybind11.h>

#include "timesmith/tagger.h"

namespace timesmith::python {

// Returns a tuple with the fields of timesmith.Timex for each expression. With `for_table`, each
// bound is an int, which holds any year: seconds since 1970 on the clock of the text.
pybind11::list MakeTimexRows(const api::Result& result, bool for_table);

// These return the rows that timesmith/_annotations.py describes.
pybind11::list MakeAnnotationRows(const api::Result& result);
pybind11::list MakeLinkRows(const api::Result& result);

}  // namespace timesmith::python
