// Plans from C: handles, parameters, results and mistakes, also those that only one rank makes.

#include "ranks.h"

static char const plan[] =
    "[parameters]\n"
    "shift = 0\n"
    "[[surface]]\n"
    "name = 'ball'\n"
    "field = 'f - shift'\n"
    "below = 30.25\n"
    "every = 2\n"
    "summary = true\n"
    "components = true\n";

static isoblock_context_options where;
static isoblock_axis const nodes[] = {
    {nx + 1, -0.5, 1, NULL}, {ny + 1, -0.5, 1, NULL}, {nz + 1, -0.5, 1, NULL}};
static isoblock_block slab;
static isoblock_samples whole;

static void publish_the_ball(isoblock_analysis* analysis) {
  int const halo[] = {0, 0, (int)slab.lower[2]};
  OK(isoblock_publish_blocks(analysis, 3, nodes, &slab, 1, NULL, ISOBLOCK_MAP_NONE));
  OK(isoblock_publish_array(analysis, "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &whole, halo));
}

static isoblock_analysis* with_the_ball(void) {
  isoblock_analysis* analysis;
  OK(isoblock_analysis_from_text(plan, &where, &analysis));
  publish_the_ball(analysis);
  return analysis;
}

static void expect_radius(isoblock_analysis* analysis, int step, double radius) {
  double volume;
  OK(isoblock_execute(analysis, step, step));
  OK(isoblock_result(analysis, "ball.components", "volume", 0, &volume));
  NEAR(cbrt(volume * 3 / (4 * PI)), radius, 0.1);
}

static void results_follow_the_parameter_when_due(void) {
  isoblock_analysis* analysis = with_the_ball();
  expect_radius(analysis, 0, 5.5);
  isoblock_mesh* mesh;
  OK(isoblock_result_mesh(analysis, "ball", &mesh));
  char const* text;
  OK(isoblock_result_text(analysis, "ball", "fingerprint", 0, &text));
  uint64_t const fingerprint = strtoull(text, NULL, 16);

  OK(isoblock_analysis_set(analysis, "shift", 16 - 30.25));
  CHECK(!isoblock_is_due(analysis, 1, 1) && isoblock_is_due(analysis, 2, 2));
  expect_radius(analysis, 1, 5.5);
  expect_radius(analysis, 2, 4);
  isoblock_analysis_destroy(analysis);
  isoblock_components* components;
  REFUSED("plan", isoblock_find_components(mesh, &components));
  CHECK(take_fingerprint(mesh) == fingerprint);
}

static void handles_may_go_once_published(void) {
  isoblock_context* context;
  isoblock_domain* domain;
  isoblock_field* field = ball_field();
  isoblock_analysis *analysis, *alone;
  OK(isoblock_context_create(&where, &context));
  OK(isoblock_blocks_create(context, 3, nodes, &slab, 1, NULL, &domain));
  OK(isoblock_analysis_from_text(plan, &where, &analysis));
  OK(isoblock_analysis_from_text(plan, NULL, &alone));
  isoblock_named_field const named = {"f", field};
  OK(isoblock_publish(analysis, domain, &named, 1));
  if (ranks > 1) REFUSED("communicator", isoblock_publish(alone, domain, NULL, 0));
  isoblock_axis const axes[] = {{nx, 0, 2, NULL}, {ny, 0, 2, NULL}, {nz, 0, 2, NULL}};
  OK(isoblock_publish_grid(alone, 3, axes, ISOBLOCK_MAP_NONE));
  OK(isoblock_publish(alone, NULL, &named, 1));
  isoblock_field_destroy(field);
  isoblock_domain_destroy(domain);
  isoblock_context_destroy(context);
  expect_radius(analysis, 0, 5.5);
  OK(isoblock_execute(alone, 0, 0));
  double area, doubled;
  OK(isoblock_result(analysis, "ball", "area", 0, &area));
  OK(isoblock_result(alone, "ball", "area", 0, &doubled));
  NEAR(doubled, 4 * area, 1e-3);
  isoblock_analysis_destroy(analysis);
  isoblock_analysis_destroy(alone);
}

static void nulls_and_unknown_names_are_refused(void) {
  isoblock_analysis *analysis = with_the_ball(), *made = analysis;
  isoblock_mesh* mesh;
  double value;
  char const* text;
  FAILS(ISOBLOCK_FAILURE, "missing.toml", isoblock_analysis_create("missing.toml", &where, &made));
  CHECK(made == NULL);
  REFUSED("'above'", isoblock_analysis_from_text("[[measure]]\nfield = 'f'\nabov = 1\n", &where, &made));
  REFUSED("analysis", isoblock_analysis_from_text(plan, &where, NULL));
  REFUSED("analysis", isoblock_analysis_set(NULL, "shift", 1));
  REFUSED("analysis", isoblock_publish(NULL, NULL, NULL, 0));
  REFUSED("analysis", isoblock_publish_grid(NULL, 3, nodes, ISOBLOCK_MAP_NONE));
  REFUSED("analysis", isoblock_publish_blocks(NULL, 3, nodes, &slab, 1, NULL, ISOBLOCK_MAP_NONE));
  REFUSED("analysis", isoblock_publish_array(NULL, "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &whole, NULL));
  REFUSED("name", isoblock_publish_arrays(analysis, NULL, ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &whole, 1));
  REFUSED("analysis", isoblock_execute(NULL, 0, 0));
  CHECK(isoblock_is_due(NULL, 1, 1));
  REFUSED("analysis", isoblock_result(NULL, "ball", "area", 0, &value));
  REFUSED("'ball'", isoblock_result(analysis, "ball", "area", 0, &value));
  REFUSED("shift", isoblock_analysis_set(analysis, "shif", 1));
  REFUSED("step", isoblock_execute(analysis, -1, 0));

  expect_radius(analysis, 0, 5.5);
  REFUSED("ball.components", isoblock_result_shape(analysis, "bal", NULL, NULL));
  REFUSED("fingerprint", isoblock_result(analysis, "ball", "volume", 0, &value));
  CHECK(isnan(value));
  REFUSED("text", isoblock_result(analysis, "ball", "fingerprint", 0, &value));
  REFUSED("row", isoblock_result(analysis, "ball", "area", 1, &value));
  REFUSED("row", isoblock_result_text(analysis, "ball", "area", -1, &text));
  REFUSED("value", isoblock_result(analysis, "ball", "area", 0, NULL));
  REFUSED("column", isoblock_result(analysis, "ball", NULL, 0, &value));
  REFUSED("column_index", isoblock_result_column(analysis, "ball", 99, &text));
  REFUSED("ball", isoblock_result_mesh(analysis, "bal", &mesh));
  isoblock_analysis_destroy(analysis);
  isoblock_analysis_destroy(NULL);
}

static void a_mistake_on_one_rank_fails_all(void) {
  int const errs = rank == ranks - 1;
  isoblock_analysis* analysis;
  REFUSED("text", isoblock_analysis_from_text(errs ? NULL : plan, &where, &analysis));
  OK(isoblock_analysis_from_text(plan, &where, &analysis));
  REFUSED("no domain", isoblock_execute(analysis, 0, 0));
  OK(isoblock_publish_blocks(analysis, 3, nodes, &slab, 1, NULL, ISOBLOCK_MAP_NONE));
  OK(isoblock_publish_arrays(analysis, errs ? "g" : "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &whole, 1));
  REFUSED("'f'", isoblock_execute(analysis, 0, 0));
  publish_the_ball(analysis);
  expect_radius(analysis, 0, 5.5);

  if (errs) REFUSED("type", isoblock_publish_arrays(analysis, "f", 99, ISOBLOCK_HOST, &whole, 1));
  REFUSED("'f' was refused", isoblock_execute(analysis, 2, 2));
  publish_the_ball(analysis);
  if (errs) REFUSED("blocks", isoblock_publish_blocks(analysis, 3, nodes, NULL, 1, NULL, ISOBLOCK_MAP_NONE));
  REFUSED("domain was refused", isoblock_execute(analysis, 2, 2));
  publish_the_ball(analysis);
  double with_ghosts[nz + 3];
  for (int n = 0; n < nz + 3; ++n) with_ghosts[n] = n - 1.5;
  isoblock_axis const listed[] = {nodes[0], nodes[1], {nz + 3, 0, 0, with_ghosts}};
  OK(isoblock_publish_blocks(analysis, 3, listed, &slab, 1, NULL, ISOBLOCK_MAP_NONE));
  REFUSED("no ghosts", isoblock_execute(analysis, 2, 2));
  publish_the_ball(analysis);
  isoblock_samples wrong = whole;
  wrong.extents[0] = nx + 2;
  if (errs) OK(isoblock_publish_array(analysis, "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &wrong, NULL));
  REFUSED("halo", isoblock_execute(analysis, 2, 2));
  wrong.extents[0] = nx - 1;
  publish_the_ball(analysis);
  if (errs) OK(isoblock_publish_arrays(analysis, "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &wrong, 1));
  REFUSED("hold their blocks", isoblock_execute(analysis, 2, 2));
  publish_the_ball(analysis);
  expect_radius(analysis, 2, 5.5);
  isoblock_analysis_destroy(analysis);
}

int main(void) {
  where = start_ranks();
  int const first = nz * rank / ranks;
  slab = (isoblock_block){{0, 0, first}, {nx, ny, nz * (rank + 1) / ranks - first}, 0};
  whole = (isoblock_samples){ball_values(), {nx, ny, nz}, {1, nx, (int64_t)nx * ny}, {0}};
  results_follow_the_parameter_when_due();
  handles_may_go_once_published();
  nulls_and_unknown_names_are_refused();
  a_mistake_on_one_rank_fails_all();
  OK(isoblock_finalize());
  end_ranks();
  return 0;
}
