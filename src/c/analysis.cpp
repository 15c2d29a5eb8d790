#include "handles.hpp"

#include <isoblock/plan/analysis.hpp>

#include <cmath>

using namespace isoblock;
using namespace isoblock::c;

struct isoblock_analysis {
  isoblock_context context;
  Analysis analysis;
  bool has_refused_domain = false;
  std::string shown_text{};
};

namespace {

template <class Make>
isoblock_status create_analysis(char const* source, char const* name, isoblock_context_options const* options,
                                isoblock_analysis** analysis, Make const& make) {
  if (analysis != nullptr) *analysis = nullptr;
  isoblock_context* made = nullptr;
  if (isoblock_status const status = isoblock_context_create(options, &made); status != ISOBLOCK_OK)
    return status;
  std::unique_ptr<isoblock_context> const context(made);
  return create(analysis, "analysis", [&] {
    context->ranks.together([&] {
      given(analysis, "analysis");
      given(source, name);
    });
    return isoblock_analysis{*context, make(source, context->ranks.communicator())};
  });
}

// A refusal is kept for `execute`, which must neither read what was published before nor leave the other
// ranks waiting.

template <class Describe>
void publish_domain(isoblock_analysis* analysis, Describe const& describe) {
  given(analysis, "analysis").has_refused_domain = true;
  analysis->analysis.publish(describe());
  analysis->has_refused_domain = false;
}

/// `describe` gives the stored field, and `place` finds where its arrays lie in the domain.
template <class Describe, class Place>
void publish_field(isoblock_analysis* analysis, char const* given_name, Describe const& describe,
                   Place const& place) {
  Analysis& own = given(analysis, "analysis").analysis;
  std::string const name = text_of(given_name, "name");
  std::string const label = "the field '" + name + "'";
  own.publish(name, [label](runtime::DomainDescription const& /*domain*/) -> runtime::Field {
    refuse(label.c_str(), "was refused when it was last published");
  });
  isoblock_field field = describe();
  if (field.field.formula) refuse(label.c_str(), "must be stored; a formula goes into the plan's [fields]");
  own.publish(name, [label, place, stored = std::move(field)](runtime::DomainDescription const& domain) {
    return place(domain, field_of(&stored, static_cast<int>(domain.axes.size()), label.c_str()));
  });
}

runtime::Field as_given(runtime::DomainDescription const& /*domain*/, runtime::Field field) { return field; }

Table const& table_named(isoblock_analysis const* analysis, char const* table) {
  return given(analysis, "analysis").analysis.result(text_of(table, "table"));
}

Table::Column const& column_with(isoblock_analysis const* analysis, char const* table, char const* column,
                                 std::int64_t row) {
  Table::Column const& found = table_named(analysis, table)[text_of(column, "column")];
  if (row < 0 || row >= static_cast<std::int64_t>(found.size()))
    refuse("row", "must be one of the table's " + std::to_string(found.size()));
  return found;
}

}  // namespace

isoblock_status isoblock_analysis_create(char const* path, isoblock_context_options const* options,
                                         isoblock_analysis** analysis) {
  return create_analysis(path, "path", options, analysis,
                         [](char const* file, auto const& ranks) { return Analysis(file, ranks); });
}

isoblock_status isoblock_analysis_from_text(char const* text, isoblock_context_options const* options,
                                            isoblock_analysis** analysis) {
  return create_analysis(text, "text", options, analysis, [](char const* toml, auto const& ranks) {
    return Analysis::from_text(toml, ranks);
  });
}

void isoblock_analysis_destroy(isoblock_analysis* analysis) { delete analysis; }

isoblock_status isoblock_analysis_set(isoblock_analysis* analysis, char const* parameter, double value) {
  return guarded([&] { given(analysis, "analysis").analysis.set(text_of(parameter, "parameter"), value); });
}

isoblock_status isoblock_publish(isoblock_analysis* analysis, isoblock_domain const* domain,
                                 isoblock_named_field const* fields, int field_count) {
  return guarded([&] {
    if (domain != nullptr || field_count == 0) {
      publish_domain(analysis, [&] {
        int const spread_over = given(domain, "domain").ranks.size();
        require(spread_over == 1 || spread_over == analysis->context.ranks.size(),
                "the analysis must be made with the communicator that the blocks are spread over");
        return domain->domain;
      });
    }
    for (isoblock_named_field const& named : list_of(fields, field_count, "fields"))
      publish_field(
          analysis, named.name, [&] { return given(named.field, "field"); }, as_given);
  });
}

isoblock_status isoblock_publish_grid(isoblock_analysis* analysis, int dimension, isoblock_axis const* axes,
                                      isoblock_map map) {
  return guarded([&] {
    publish_domain(analysis, [&] {
      runtime::DomainDescription grid{analysis->context.exec, axes_of(axes, dimension, "axes")};
      grid.map = choice_of(map, runtime::Map::spherical, "map");
      return grid;
    });
  });
}

isoblock_status isoblock_publish_blocks(isoblock_analysis* analysis, int dimension,
                                        isoblock_axis const* nodes, isoblock_block const* blocks,
                                        int64_t block_count, isoblock_block_layout const* layout,
                                        isoblock_map map) {
  return guarded([&] {
    publish_domain(analysis, [&] {
      return runtime::DomainDescription{analysis->context.exec, axes_of(nodes, dimension, "nodes"),
                                        list_of(blocks, block_count, "blocks", block_of),
                                        layout_of(layout, dimension),
                                        choice_of(map, runtime::Map::spherical, "map")};
    });
  });
}

isoblock_status isoblock_publish_array(isoblock_analysis* analysis, char const* name, isoblock_number type,
                                       isoblock_space memory, isoblock_samples const* array,
                                       int const halo[3]) {
  return guarded([&] {
    auto const padding =
        halo != nullptr ? std::optional(runtime::Index{halo[0], halo[1], halo[2]}) : std::nullopt;
    publish_field(
        analysis, name, [&] { return stored_field(type, memory, &given(array, "array"), 1); },
        [padding](runtime::DomainDescription const& domain, runtime::Field field) {
          return detail::placed_on(domain, std::move(field), padding);
        });
  });
}

isoblock_status isoblock_publish_arrays(isoblock_analysis* analysis, char const* name, isoblock_number type,
                                        isoblock_space memory, isoblock_samples const* arrays,
                                        int64_t array_count) {
  return guarded([&] {
    publish_field(
        analysis, name, [&] { return stored_field(type, memory, arrays, array_count); }, as_given);
  });
}

isoblock_status isoblock_stagger(isoblock_analysis* analysis, char const* name, char const* along) {
  return guarded(
      [&] { given(analysis, "analysis").analysis.stagger(text_of(name, "name"), text_of(along, "along")); });
}

int isoblock_is_due(isoblock_analysis const* analysis, int64_t step, double time) {
  bool is_due = true;
  status_of([&] { is_due = given(analysis, "analysis").analysis.is_due(step, time); });
  return is_due ? 1 : 0;
}

isoblock_status isoblock_execute(isoblock_analysis* analysis, int64_t step, double time) {
  return guarded([&] {
    note_warnings({});
    if (given(analysis, "analysis").analysis.is_due(step, time)) {
      analysis->context.ranks.together([&] {
        require(!analysis->has_refused_domain, "the domain was refused when it was last published");
      });
    }
    note_warnings(analysis->analysis.execute(step, time).warnings);
  });
}

isoblock_status isoblock_flush(isoblock_analysis* analysis) {
  return guarded([&] {
    note_warnings({});
    note_warnings(given(analysis, "analysis").analysis.flush());
  });
}

isoblock_status isoblock_result(isoblock_analysis const* analysis, char const* table, char const* column,
                                int64_t row, double* value) {
  return guarded([&] {
    given(value, "value") = NAN;
    *value = column_with(analysis, table, column, row)[row];
  });
}

isoblock_status isoblock_result_text(isoblock_analysis* analysis, char const* table, char const* column,
                                     int64_t row, char const** text) {
  return guarded([&] {
    given(text, "text") = "";
    std::string cell = column_with(analysis, table, column, row).text(row);
    *text = (analysis->shown_text = std::move(cell)).c_str();
  });
}

isoblock_status isoblock_result_shape(isoblock_analysis const* analysis, char const* table, int64_t* rows,
                                      int* columns) {
  return guarded([&] {
    Table const& found = table_named(analysis, table);
    if (rows != nullptr) *rows = static_cast<std::int64_t>(found.row_count());
    if (columns != nullptr) *columns = static_cast<int>(found.columns.size());
  });
}

isoblock_status isoblock_result_column(isoblock_analysis const* analysis, char const* table, int column_index,
                                       char const** name) {
  return guarded([&] {
    given(name, "name") = "";
    auto const& columns = table_named(analysis, table).columns;
    require(column_index >= 0 && column_index < static_cast<int>(columns.size()),
            "column_index must be that of one of the table's columns");
    *name = columns[column_index].name.c_str();
  });
}

isoblock_status isoblock_result_mesh(isoblock_analysis const* analysis, char const* surface,
                                     isoblock_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    isoblock_mesh made{given(analysis, "analysis").analysis.mesh(text_of(surface, "surface"))};
    made.ranks = analysis->context.ranks;
    made.is_of_a_plan = true;
    return made;
  });
}
