#include "python/native/rows.h"

#include <datetime.h>

namespace timesmith::python {
namespace {

namespace py = pybind11;
namespace chrono = std::chrono;

// `object` is a new reference from Python's C API, or null if the call failed.
py::object TakeOwnership(PyObject* object) {
  if (object == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

py::object ConvertOptionalText(std::string_view text) {
  return text.empty() ? py::object(py::none()) : py::str(text);
}

// None if a timedelta cannot hold it.
py::object MakeTimedelta(chrono::seconds time, chrono::microseconds fraction = {}) {
  constexpr chrono::days kMaxDays(999'999'999);
  const auto days = chrono::floor<chrono::days>(time);
  if (days > kMaxDays) return py::none();
  return TakeOwnership(PyDelta_FromDSU(days.count(), (time - days).count(), fraction.count()));
}

// None if a datetime cannot hold it.
py::object ConvertBound(const std::optional<api::Instant>& instant, bool for_table) {
  if (!instant) return py::none();
  if (for_table) return py::int_(instant->clock.time_since_epoch().count());
  const auto day = chrono::floor<chrono::days>(instant->clock);
  if (day < chrono::local_days(chrono::year(1) / 1 / 1) ||
      day > chrono::local_days(chrono::year(9999) / 12 / 31))
    return py::none();
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss time(instant->clock - day);
  py::object zone = py::none();
  if (instant->utc_offset && chrono::abs(*instant->utc_offset) < chrono::days(1))
    zone = TakeOwnership(PyTimeZone_FromOffset(MakeTimedelta(*instant->utc_offset).ptr()));
  return TakeOwnership(PyDateTimeAPI->DateTime_FromDateAndTime(
      static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
      static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count(),
      time.seconds().count(), 0, zone.ptr(), PyDateTimeAPI->DateTimeType));
}

// Omits those that are fields of timesmith.Timex.
py::tuple ConvertCustomAttributes(const api::Timex& timex) {
  py::tuple others;
  for (const auto& [name, value] : timex.attributes) {
    if (name != "mod" && name != "quant" && name != "freq")
      others = others + py::make_tuple(py::make_tuple(name, value));
  }
  return others;
}

py::tuple ConvertTarget(api::AnnotationIndex target) {
  return py::make_tuple(target.is_timex, target.index);
}

py::list MakeAttributeRows(const std::vector<api::Attribute>& attributes) {
  py::list rows;
  for (const api::Attribute& attribute : attributes) {
    rows.append(py::make_tuple(attribute.name, attribute.type,
                               attribute.target ? py::object(ConvertTarget(*attribute.target))
                                                : py::str(attribute.value)));
  }
  return rows;
}

}  // namespace

py::list MakeAnnotationRows(const api::Result& result) {
  py::list rows;
  for (const api::Annotation& annotation : result.annotations) {
    rows.append(py::make_tuple(annotation.code_points.begin, annotation.code_points.end,
                               annotation.text, annotation.type, annotation.value,
                               annotation.value_type, MakeAttributeRows(annotation.attributes),
                               annotation.layer, annotation.rule));
  }
  return rows;
}

py::list MakeLinkRows(const api::Result& result) {
  py::list rows;
  for (const api::Link& link : result.links) {
    py::list arguments;
    for (const api::LinkArgument& argument : link.arguments)
      arguments.append(py::make_tuple(argument.role, ConvertTarget(argument.target)));
    rows.append(py::make_tuple(link.type, arguments, MakeAttributeRows(link.attributes), link.layer,
                               link.rule));
  }
  return rows;
}

py::list MakeTimexRows(const api::Result& result, bool for_table) {
  if (PyDateTimeAPI == nullptr) PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) throw py::error_already_set();
  py::list rows;
  for (const api::Timex& timex : result.timexes) {
    py::object months = py::none();
    py::object duration = py::none();
    if (const std::optional<api::Length>& length = timex.length) {
      if (length->months != 0) months = py::int_(length->months);
      if (length->months == 0 || length->time.count() != 0 || length->fraction.count() != 0)
        duration = MakeTimedelta(length->time, length->fraction);
    }
    rows.append(py::make_tuple(
        timex.code_points.begin, timex.code_points.end, timex.text, timex.type, timex.value,
        ConvertOptionalText(timex.attribute("mod")), ConvertOptionalText(timex.attribute("quant")),
        ConvertOptionalText(timex.attribute("freq")), timex.rule,
        ConvertOptionalText(timex.alternative), ConvertOptionalText(timex.granularity),
        ConvertBound(timex.earliest, for_table), ConvertBound(timex.latest, for_table), months,
        duration, ConvertCustomAttributes(timex)));
  }
  return rows;
}

}  // namespace timesmith::python
