#pragma once

#include "athenak.hpp"

#include <isoblock/analysis.hpp>

#include <globals.hpp>
#include <hydro/hydro.hpp>
#include <outputs/outputs.hpp>

namespace recipes {

namespace iso = isoblock;

/// Runs the plan in athenak.toml, and adds two of its numbers to the history file.
template <int Dim>
void athenak_droplets(HistoryData* history, Mesh* mesh) {
  static iso::Analysis analysis("athenak.toml", MPI_COMM_WORLD);
  analysis.publish(athenak_blocks<Dim>(*mesh));
  analysis.publish("density", athenak_field<Dim>(*mesh, mesh->pmb_pack->phydro->w0, IDN));
  iso::Results const& results = analysis.execute(mesh->ncycle, mesh->time);

  double const share = global_variable::my_rank == 0 ? 1 : 0;  // AthenaK sums over ranks
  history->nhist = 2;
  history->label[0] = "droplets";
  history->hdata[0] = share * static_cast<double>(results["droplets"].row_count());
  history->label[1] = "volume";
  history->hdata[1] = share * results["dense"][Dim == 3 ? "volume" : "area"][0];
}

}  // namespace recipes
