// Works out a formula in steps: the arguments of its derivatives, the derivatives, and the rest. Only an
// argument that has derivatives itself, and a term that other formulas share, need arrays of their own.

#include "../large_integers.hpp"
#include "../typed_domain.hpp"
#include "terms.hpp"
#include "workshop.hpp"

#include <isoblock/formula/detail/evaluation.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace isoblock::runtime {
namespace derived {
namespace {

namespace formula = detail::formula;

bool is_staggered(Field const& field) { return field.staggered != std::array<bool, 3>{}; }

/// The result is stored in the order of the first input.
std::array<int, 3> storage_order(std::vector<Field> const& inputs, int dimension) {
  std::array<int, 3> order{0, 1, 2};
  if (inputs.empty() || inputs.front().arrays.empty()) return order;
  Index const& strides = inputs.front().arrays.front().strides;
  std::stable_sort(order.begin(), order.begin() + dimension,
                   [&](int a, int b) { return std::abs(strides[a]) < std::abs(strides[b]); });
  return order;
}

/// An argument of derivatives. Its plane of scratch has its number.
struct Argument {
  Program program;
  Input const* array;                    ///< If it is only that.
  std::array<int, 3> faces{-1, -1, -1};  ///< The planes with its values on faces, along its staggered axes.
};

/// One pass over the domain, which gives one array.
struct Pass {
  Needs needs;
  std::vector<Argument> arguments;
  std::vector<Stencil> stencils;
  std::vector<std::array<int, 3>> stencil_arguments;
  int plane_count = 0;
};

// NOLINTBEGIN(misc-no-recursion): as deep as derivatives and definitions are nested
class Derivation {
 public:
  Derivation(Deriver::Workshop& workshop, Domain const& domain, Field const& field)
      : workshop_(workshop),
        layout_(domain),
        field_(field),
        parsed_(formula::Access::parsed(*field.formula)),
        depths_(parsed_.derivatives.depths(parsed_.graph)),
        shared_(field.shared ? field.shared->shared_nodes(*field.formula)
                             : std::vector<int>(depths_.size(), -1)),
        order_(storage_order(*field.inputs, layout_.dimension)),
        rulers_(layout_.rulers) {
    with_space(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
      formula::require_fits(*field.formula, Parts::of(domain, space, dim).lattice(),
                            field.type == io::Number::float32);
    });
    require_margins(domain, derivative_reach * parsed_.derivative_depth);
    for (int a = 0; a < layout_.dimension; ++a) {
      std::vector<double> const& nodes = domain.description().axes[a].nodes;
      if (!nodes.empty()) rulers_[a].listed = workshop.uploaded(nodes);
    }
  }

  Field result() { return stored_at(parsed_.result); }

 private:
  [[nodiscard]] formula::Derivative const* derivative_at(int node) const {
    return parsed_.derivatives.of(parsed_.graph[node]);
  }

  Field stored_at(int node) {
    if (shared_[node] < 0) return work_out(node, node == parsed_.result);
    auto& fields = field_.shared->fields_on(layout_.domain);
    std::pair const key(shared_[node], field_.type);
    if (fields.count(key) == 0) fields.emplace(key, work_out(node, /*is_result=*/true));
    return fields.at(key);
  }

  /// A stored field, or a term that is stored for the purpose.
  Input const& input_at(int node) {
    if (auto const known = inputs_.find(node); known != inputs_.end()) return known->second;
    if (depths_[node] > 0) return inputs_[node] = workshop_.input(layout_, stored_at(node), "");
    std::vector<int> const& used = parsed_.assembly.fields;
    auto const n = std::find(used.begin(), used.end(), parsed_.graph[node].which()) - used.begin();
    return inputs_[node] = workshop_.input(layout_, (*field_.inputs)[n], parsed_.used_fields[n]);
  }

  /// `operands` has those of the term's inputs that are in the scratch.
  Program program_of(Term const& term, std::map<int, Operand> const& operands = {}) {
    Evaluation evaluation{};
    std::vector<Field> fields;
    for (int const node : term.inputs) {
      bool const is_plane = operands.count(node) > 0;
      evaluation.inputs[evaluation.input_count++] = is_plane ? operands.at(node) : input_at(node).operand;
      fields.push_back(is_plane ? Field{} : input_at(node).field);
    }
    with_space(workshop_.exec, [&](auto const& space) {
      refuse_large_integers(space, formula_field(term.formula, fields, field_.type), layout_.dimension);
    });
    std::vector<formula::Instruction> const instructions = formula::bind(term.formula);
    evaluation.instructions = workshop_.uploaded(instructions);
    evaluation.length = static_cast<int>(instructions.size());
    evaluation.rulers = rulers_;
    evaluation.map = layout_.domain.map();
    evaluation.uses_position = term.formula.dimension() > 0;
    if (term.only_names_input()) return {nullptr, evaluation.inputs[0]};
    return {workshop_.uploaded(std::vector{evaluation})};
  }

  /// It has values on the faces along an axis if all its fields do.
  Argument argument_at(int root, int& face_planes) {
    Term const term = term_of(*field_.formula, root, [&](int node) { return depths_[node] > 0; });
    Argument argument{program_of(term), term.only_names_input() ? &input_at(root) : nullptr};
    for (int a = 0; a < 3 && !term.inputs.empty(); ++a) {
      auto const has_faces = [&](int node) { return input_at(node).field.staggered[a]; };
      if (std::all_of(term.inputs.begin(), term.inputs.end(), has_faces)) argument.faces[a] = face_planes++;
    }
    return argument;
  }

  [[nodiscard]] bool can_read_in_place(std::vector<Argument> const& arguments) const {
    constexpr std::int64_t most_stride = std::int64_t{1}
                                         << 31;  // In bytes, so that twice the elements fit an int.
    Input const* const first = arguments.front().array;
    return std::all_of(arguments.begin(), arguments.end(), [&](Argument const& argument) {
      Input const* const array = argument.array;
      if (array == nullptr || is_staggered(array->field) || array->field.type != first->field.type)
        return false;
      bool fits = array->field.type == io::Number::float32 || array->field.type == field_.type;
      for (std::size_t n = 0; n < 3 * array->starts.size(); ++n) {
        std::int64_t const stride = array->starts[n / 3].strides[n % 3];
        fits = fits && stride == first->starts[n / 3].strides[n % 3] && std::abs(stride) < most_stride;
      }
      return fits;
    });
  }

  /// Whether one offset, which fits an int, leads from a sample to any other in all the arguments alike.
  [[nodiscard]] bool can_follow_links(std::vector<Argument> const& arguments) const {
    auto const address = [](Bytes const& start) { return reinterpret_cast<std::intptr_t>(start.first); };
    std::vector<Bytes> const& first = arguments.front().array->starts;
    auto const most = static_cast<double>(detail::bytes_of(arguments.front().array->field.type) << 30);
    for (std::size_t n = 0; n < first.size(); ++n) {
      std::intptr_t const distance = address(first[n]) - address(first[0]);
      Box const& samples = layout_.holders[n].samples;
      double span = std::abs(static_cast<double>(distance));
      for (int a = 0; a < 3; ++a) {
        if (first[n].strides[a] != first[0].strides[a]) return false;
        span += std::abs(static_cast<double>(first[n].strides[a]) *
                         static_cast<double>(samples.end[a] - samples.begin[a] - 1));
      }
      for (Argument const& argument : arguments) {
        if (span >= most ||
            address(argument.array->starts[n]) - address(argument.array->starts[0]) != distance)
          return false;
      }
    }
    return true;
  }

  Pass pass_for(std::vector<int> const& derivatives) {
    Pass pass;
    pass.needs.order = order_;
    std::map<int, int> numbers;
    bool const is_even = !rulers_[0].listed && !rulers_[1].listed && !rulers_[2].listed;
    for (int const node : derivatives) {
      auto const& [kind, arguments] = *derivative_at(node);
      bool const is_scalar_curl = kind == formula::Differential::vorticity && layout_.dimension == 2;
      pass.stencils.push_back({is_scalar_curl ? formula::Differential::vorticity_z : kind,
                               layout_.domain.map(),
                               layout_.dimension,
                               static_cast<int>(arguments.size()),
                               is_even,
                               {},
                               {},
                               nullptr,
                               nullptr,
                               {},
                               {}});
      std::array<int, 3>& own = pass.stencil_arguments.emplace_back();
      for (std::size_t c = 0; c < 3; ++c) {
        int const argument = arguments[c < arguments.size() ? c : 0];
        if (numbers.count(argument) == 0) pass.arguments.push_back(argument_at(argument, pass.plane_count));
        own[c] = numbers.try_emplace(argument, static_cast<int>(pass.arguments.size()) - 1).first->second;
      }
      pass.needs.corners = pass.needs.corners || kind == formula::Differential::curvature;
    }
    auto const count = static_cast<int>(pass.arguments.size());
    for (Argument& argument : pass.arguments) {
      for (int& plane : argument.faces) plane += plane < 0 ? 0 : count;
    }
    pass.plane_count += count;
    pass.needs.neighbours = count > 0;
    pass.needs.reads_in_place = count > 0 && can_read_in_place(pass.arguments);
    return pass;
  }

  Field work_out(int root, bool is_result) {
    auto const is_stored = [&](int node) {
      return node != root && (shared_[node] >= 0 || inputs_.count(node) > 0);
    };
    Term const rest = term_of(*field_.formula, root, is_stored);
    std::vector<int> derivatives;
    for (int const node : rest.inputs) {
      if (derivative_at(node) != nullptr && !is_stored(node)) {
        require_possible(layout_, *derivative_at(node));
        derivatives.push_back(node);
      }
    }
    // An input that is worked out needs the scratch before this pass does.
    for (int const node : rest.inputs) {
      if (std::count(derivatives.begin(), derivatives.end(), node) == 0) input_at(node);
    }
    Pass pass = pass_for(derivatives);
    // A lone derivative goes straight into the array, where the rest of the formula then finds it.
    bool const is_lone = derivatives.size() == 1;
    pass.needs.writes_scratch = derivatives.size() > 1;
    pass.needs.planes = std::max(1, pass.plane_count + (is_lone ? 0 : static_cast<int>(derivatives.size())));
    pass.needs.follows_links = is_lone && pass.needs.reads_in_place && pass.stencils[0].is_usual() &&
                               can_follow_links(pass.arguments);

    Plan const& plan = workshop_.plan_for(layout_, pass.needs);
    Field made = workshop_.new_field(layout_, field_.type, order_, is_result);
    Operand const result = workshop_.input(layout_, made, "").operand;
    plane_bytes_ = plan.schedule.plane * detail::bytes_of(field_.type);
    scratch_ = workshop_.scratch(plane_bytes_ * pass.needs.planes);
    std::map<int, Operand> operands;
    for (std::size_t n = 0; n < derivatives.size(); ++n) {
      pass.stencils[n].spacings = static_cast<Spacing const*>(plan.spacings.get());
      pass.stencils[n].links = static_cast<Link const*>(plan.links.get());
      pass.stencils[n].result = operands[derivatives[n]] = is_lone ? result : plane(pass.plane_count + n);
    }
    bool const has_rest = !is_lone || !rest.only_names_input();
    Program const program = has_rest ? program_of(rest, operands) : Program{};
    auto const finish = [&](Round const& round) {
      if (has_rest && round.task != Task::mend)
        evaluate(workshop_.exec, field_.type, plan.jobs_in(round.patches), program, result);
    };
    differentiate_all(plan, pass, [&](Round const& round) {
      if (!is_lone) finish(round);
    });
    if (is_lone) std::for_each(plan.schedule.rounds.begin(), plan.schedule.rounds.end(), finish);
    with_space(workshop_.exec, [](auto const& space) { space.fence("isoblock::derive"); });
    return made;
  }

  void differentiate_all(Plan const& plan, Pass const& pass,
                         std::function<void(Round const&)> const& after_each) {
    Planes const arguments{scratch_, plan.schedule.plane,
                           pass.needs.neighbours ? exchange(plan, pass) : nullptr,
                           plan.schedule.received_total, static_cast<int>(pass.arguments.size())};
    Marks const of_links = workshop_.new_marks(/*as_one=*/true);
    for (Round const& round : plan.schedule.rounds) {
      if (round.task == Task::mend && !workshop_.is_set(of_links)) return;
      if (!round.is_in_place) gather(plan, round, pass, arguments);
      for (std::size_t n = 0; n < pass.stencils.size(); ++n) {
        Stencil stencil = with_arguments(pass, n, round.is_in_place);
        stencil.marks = round.task == Task::all ? workshop_.new_marks() : of_links;
        differentiate(workshop_.exec, field_.type, plan.jobs_in(round.patches), stencil, round.task);
      }
      after_each(round);
    }
  }

  [[nodiscard]] Operand plane(std::size_t number) const {
    return {nullptr, scratch_ + number * plane_bytes_, field_.type};
  }

  char const* exchange(Plan const& plan, Pass const& pass) {
    std::size_t const number_bytes = detail::bytes_of(field_.type);
    std::size_t const bytes = plan.schedule.sent_total * number_bytes;
    char* const outbox = workshop_.outbox(bytes * pass.arguments.size());
    for (std::size_t n = 0; n < pass.arguments.size(); ++n) {
      evaluate(workshop_.exec, field_.type, plan.jobs_in(plan.schedule.outgoing), pass.arguments[n].program,
               {nullptr, outbox + n * bytes, field_.type});
    }
    return workshop_.exchange(layout_.domain, plan.schedule, static_cast<int>(pass.arguments.size()),
                              number_bytes);
  }

  void gather(Plan const& plan, Round const& round, Pass const& pass, Planes const& planes) const {
    for (std::size_t n = 0; n < pass.arguments.size(); ++n) {
      Argument const& argument = pass.arguments[n];
      evaluate(workshop_.exec, field_.type, plan.jobs_in(round.gathers), argument.program, plane(n));
      for (int a = 0; a < 3; ++a) {
        if (argument.faces[a] < 0) continue;
        evaluate(workshop_.exec, field_.type, plan.jobs_in(round.faces[a]), argument.program,
                 plane(argument.faces[a]), a);
      }
    }
    for (Span const& stage : round.stages)
      resample(workshop_.exec, field_.type, plan.resamplings_in(stage), planes, rulers_, layout_.dimension);
  }

  [[nodiscard]] Stencil with_arguments(Pass const& pass, std::size_t number, bool is_in_place) const {
    Stencil stencil = pass.stencils[number];
    for (int c = 0; c < 3; ++c) {
      int const n = pass.stencil_arguments[number][c];
      Argument const& argument = pass.arguments[n];
      stencil.arguments[c] = is_in_place ? argument.array->operand : plane(n);
      for (int a = 0; a < 3 && c < stencil.count; ++a)
        stencil.faces[c][a] = argument.faces[a] < 0 ? nullptr : plane(argument.faces[a]).plane;
    }
    return stencil;
  }

  Deriver::Workshop& workshop_;
  Layout layout_;
  Field const& field_;
  formula::Parsed const& parsed_;
  std::vector<int> depths_;
  std::vector<int> shared_;
  std::array<int, 3> order_;
  Rulers rulers_;  ///< For the kernels.
  std::map<int, Input> inputs_;
  char* scratch_ = nullptr;
  std::size_t plane_bytes_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace
}  // namespace derived

std::array<bool, 3> axes_named(std::string const& letters) {
  std::array<bool, 3> named{};
  for (char const letter : letters) {
    if (letter < 'x' || letter > 'z' || std::exchange(named[letter - 'x'], true))
      throw std::invalid_argument("isoblock: along must have some of the letters x, y and z, each once");
  }
  return named;
}

bool is_derived(Field const& field) {
  if (!field.formula) return derived::is_staggered(field);
  return field.formula->derivative_depth() > 0 ||
         (field.inputs && std::any_of(field.inputs->begin(), field.inputs->end(), derived::is_staggered));
}

Field Deriver::stored(Domain const& domain, Field const& field) {  // NOLINT(misc-no-recursion): once
  if (!is_derived(field)) return field;
  if (!field.formula) {
    // Messages call a field with no name just that.
    static Formula const itself("``", {}, {""});
    return stored(
        domain,
        formula_field(itself, {field}, field.type == io::Number::float32 ? field.type : io::Number::float64));
  }
  bool const has_derivatives = field.formula->derivative_depth() > 0;
  require(field.inputs && field.inputs->size() == field.formula->fields().size(),
          "field must come from formula_field");
  if (!has_derivatives && domain.nodes() != nullptr && field.formula->dimension() > 0) {
    // Only an extraction's kernels read positions from stored nodes.
    std::vector<Field> averaged;
    for (Field const& input : *field.inputs) averaged.push_back(stored(domain, input));
    return formula_field(*field.formula, std::move(averaged), field.type);
  }
  Execution const& exec = domain.execution();
  CallScope const scope(exec);
  Kokkos::Profiling::ScopedRegion const region("isoblock::derive");
  Field made;
  auto const work = [&] {
    if (!workshop_ || workshop_->exec.space != exec.space || workshop_->exec.instance != exec.instance)
      workshop_ = make_guarded<Workshop>(exec);
    workshop_->begin(domain);
    made = derived::Derivation(*workshop_, domain, field).result();
  };
  if (has_derivatives) {
    together(domain, work);
  } else {
    work();
  }
  return made;
}

}  // namespace isoblock::runtime
