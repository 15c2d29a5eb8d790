"""Each derivative on a grid: against NumPy, and against flows whose derivatives are known."""

import isoblock
import numpy as np
import pytest
from by_numpy import (
    OF_SCALAR,
    OF_VECTOR,
    fit,
    of_gradient,
    of_scalar,
    of_vector,
    on_grid,
    positions,
    stretched,
)
from numpy import cos, sin
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("shape", [(5, 6, 7), (9, 11), (23,)])
@pytest.mark.parametrize("missing", [0, 0.08])
def test_noise_on_stretched_axes(shape, missing):
    rng = np.random.default_rng(len(shape))
    at = [stretched(rng, count) for count in shape[::-1]]
    at[0] = -at[0]
    names = "uvw"[: len(shape)]
    arrays = {name: np.where(rng.random(shape) < missing, np.nan, rng.normal(size=shape)) for name in names}
    expected = {f"{name}(u)": values for name, values in of_scalar(arrays["u"], at).items()}
    for name, values in of_vector(arrays.values(), at).items():
        if len(shape) > 1 or name == "divergence":
            expected[f"{name}({', '.join(names)})"] = values
    for text, values in expected.items():
        assert_allclose(on_grid(text, arrays, coordinates=at), values, 1e-8, 1e-9, err_msg=text)


def test_the_bits_do_not_depend_on_where_the_samples_are_read():
    """These arrays are large enough to be read in place, but not as formulas or in mixed orders."""
    rng = np.random.default_rng(2)
    shape = (40, 41, 43)
    at = [stretched(rng, count) for count in shape[::-1]]
    arrays = {name: rng.normal(size=shape).astype("f4") for name in "uvw"}
    arrays["u"][rng.random(shape) < 0.01] = np.nan
    turned = {name: np.asfortranarray(array) for name, array in arrays.items()}
    for text in "q_criterion(u, v, w)", "lambda2(u, v, w)", "laplacian(u)", "curvature(u) + v":
        found = on_grid(text, arrays, coordinates=at)
        assert_array_equal(found, on_grid(text.replace("(u", "(1 * u"), arrays, coordinates=at))
        assert_array_equal(found, on_grid(text, turned | {"w": arrays["w"]}, coordinates=at))
    slope = np.gradient(arrays["v"].astype(float), at[1], axis=1, edge_order=2)
    assert_allclose(on_grid("ddy(v)", turned, coordinates=at), slope, 1e-9, 1e-12)
    assert_allclose(on_grid("ddy(v)", arrays, dtype="float32", coordinates=at), slope, 0, 1e-5)


def test_arguments_may_be_formulas_and_derivatives():
    rng = np.random.default_rng(3)
    at = [stretched(rng, count) for count in (7, 6)]
    x, y = positions(at)
    m, rho = rng.normal(size=x.shape), rng.integers(1, 9, x.shape, "u1")
    found = on_grid(
        "a = ddx(m / rho * y); a * x + ddy(a) - divergence(rho, 2)", {"m": m, "rho": rho}, coordinates=at
    )
    a = fit(m / rho * y, at[0], 0, 1)
    assert_allclose(found, a * x + fit(a, at[1], 1, 1) - fit(1.0 * rho, at[0], 0, 1), 1e-9, 1e-12)


def test_nine_gradients_in_one_formula():
    arrays = dict(zip("uvw", np.random.default_rng(4).normal(size=(3, 5, 6, 7)), strict=True))
    pairs = [
        f"dd{a}({'uvw'[j]}) * dd{b}({'uvw'[i]})" for i, a in enumerate("xyz") for j, b in enumerate("xyz")
    ]
    assert_allclose(
        on_grid(f"-({' + '.join(pairs)}) / 2", arrays), on_grid("q_criterion(u, v, w)", arrays), 0, 1e-12
    )


def test_tiny_floats_keep_their_vortices():
    u, v = np.random.default_rng(5).normal(size=(2, 6, 7)).astype("f4")
    tiny = on_grid("q_criterion(u, v)", {"u": u * np.float32(2**-80), "v": v * np.float32(2**-80)})
    assert_array_equal(tiny * 2.0**160, on_grid("q_criterion(u, v)", {"u": u, "v": v}))


def taylor_green(x, y, z):
    return [sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z), 0 * z]


def abc_flow(x, y, z):
    return [sin(z) + 0.6 * cos(y), 0.8 * sin(x) + cos(z), 0.6 * sin(y) + 0.8 * cos(x)]


def exact_gradient(vector, point):
    """By a complex step, which loses no digits."""
    steps = 1e-30j * np.eye(len(point))
    return np.array(
        [np.imag(vector(*(p + s for p, s in zip(point, step, strict=True)))) * 1e30 for step in steps]
    ).swapaxes(0, 1)


@pytest.mark.parametrize("flow", [taylor_green, abc_flow])
@pytest.mark.parametrize("boundary", ["periodic", "open"])
def test_second_order(flow, boundary):
    errors = {}
    for count in 12, 24:
        point = positions([np.arange(count) * 2 * np.pi / count] * 3)
        arrays = dict(zip("uvw", flow(*point), strict=True))
        exact = {
            f"{name}(u, v, w)": values for name, values in of_gradient(exact_gradient(flow, point)).items()
        }
        del exact["divergence(u, v, w)"]
        if boundary == "periodic":
            exact["laplacian(u)"] = (-3 if flow is taylor_green else -1) * arrays["u"]
        for text, values in exact.items():
            found = on_grid(text, arrays, spacing=2 * np.pi / count, boundary=boundary)
            errors.setdefault(text, []).append(np.abs(found - values).max())
    assert all(coarse / fine > 3.3 and fine < 0.1 for coarse, fine in errors.values()), errors


def frame(kind, point):
    """The position in the world, and the unit vectors along the grid's axes."""
    r, angle, last = point
    if kind == "cylindrical":
        units = [[cos(angle), sin(angle), 0 * r], [-sin(angle), cos(angle), 0 * r], [0 * r, 0 * r, 0 * r + 1]]
        return [r * cos(angle), r * sin(angle), last], np.array(units)
    out = [sin(angle) * cos(last), sin(angle) * sin(last), cos(angle)]
    south = [cos(angle) * cos(last), cos(angle) * sin(last), -sin(angle)]
    return [r * part for part in out], np.array([out, south, [-sin(last), cos(last), 0 * r]])


@pytest.mark.parametrize("kind", ["cylindrical", "spherical"])
def test_second_order_on_curved_grids(kind):
    def flow(x, y, z):
        return [part + x * y / 3 for part in abc_flow(x, y, z)]

    errors = {}
    for count in 9, 17:
        at = [np.geomspace(1, 1.6, count), np.linspace(0.7, 1.3, count), np.linspace(0.9, 0.3, count)]
        world, units = frame(kind, positions(at))
        arrays = dict(zip("uvw", np.einsum("aw...,w...->a...", units, flow(*world)), strict=True))
        found = of_gradient(exact_gradient(flow, world))
        exact = {f"{name}(u, v, w)": values for name, values in found.items()}
        curl = np.einsum("aw...,w...->a...", units, [found[f"vorticity_{a}"] for a in "xyz"])
        own = ["r", "phi", "z"] if kind == "cylindrical" else ["r", "theta", "phi"]
        exact |= {f"vorticity_{name}(u, v, w)": values for name, values in zip(own, curl, strict=True)}
        offset = np.array([world[0] + 1, world[1] + 2, world[2] + 3])
        arrays["f"] = np.linalg.norm(offset, axis=0)
        exact |= {f"dd{a}(f)": values / arrays["f"] for a, values in zip("xyz", offset, strict=True)}
        exact |= {"gradient_norm(f)": 1, "laplacian(f)": 2 / arrays["f"], "curvature(f * f)": 2 / arrays["f"]}
        exact["ddx(x * y + 0 * f)"] = world[1]
        shared = (slice(count // 8, -(count // 8), count // 8),) * 3
        for text, values in exact.items():
            difference = on_grid(text, arrays, coordinates=at, map=kind) - values
            errors.setdefault(text, []).append(np.abs(difference[shared]).max())
    assert all(coarse / fine > 3.5 and fine < 0.01 for coarse, fine in errors.values()), errors


def test_a_rigid_rotation_on_a_polar_grid():
    placement = {
        "origin": (0.25, 0),
        "spacing": (0.5, np.pi / 4),
        "boundary": ("to_wall", "periodic"),
        "map": "cylindrical",
    }
    r, _ = positions([0.25 + 0.5 * np.arange(5), np.arange(8)])
    for text, value in (
        ("vorticity(u, v)", 6),
        ("q_criterion(u, v)", 9),
        ("lambda2(u, v)", -9),
        ("curvature(v) * v", 3),
    ):
        assert_allclose(on_grid(text, {"u": 0 * r, "v": 3 * r}, **placement), value, 1e-12)


def test_they_are_extracted_and_integrated():
    grid = {"shape": (20, 20, 20), "origin": -0.95, "spacing": 0.1}
    ball = isoblock.formula("gradient_norm(x * x + y * y + z * z)", **grid)
    plain = isoblock.formula("2 * hypot(x, y, z)", **grid)
    assert_allclose(isoblock.extract(ball, 1.5).vertices, isoblock.extract(plain, 1.5).vertices, 0, 1e-6)
    table = isoblock.measure(
        ball, 1.5, inside="below", integrals={"k": isoblock.formula("curvature(hypot(x, y, z))")}
    )
    assert table["k"][0] / table["area"][0] == pytest.approx(2 / 0.75, rel=0.01)


def test_they_weigh_bodies():
    u, v = np.random.default_rng(6).normal(size=(2, 12, 14))
    derived = {"q": "q_criterion(u, v)", "w": "vorticity(u, v)**2", "d": "ddx(u)"}
    step = {"name": "b", "field": "q", "above": 0.1, "weight": "w", "integrals": {"i": "d"}}
    tables = []
    for fields, arrays in (
        (derived, {"u": u, "v": v}),
        ({}, {name: on_grid(text, {"u": u, "v": v}, boundary="periodic") for name, text in derived.items()}),
    ):
        analysis = isoblock.Analysis({"fields": fields, "bodies": step})
        analysis.publish(arrays, boundary="periodic")
        tables.append(analysis.execute(0, 0)["b"])
    assert len(tables[0]["i"]) > 5
    for column in tables[0]:
        assert_array_equal(tables[0][column], tables[1][column])


def test_what_a_domain_cannot_do_is_refused():
    def refusal(text, shape=(4, 4, 4), **placement):
        with pytest.raises(ValueError) as caught:
            isoblock.extract(isoblock.formula(text, f=np.ones(shape), **placement), 0)
        return str(caught.value)

    nodes = list(np.indices((4, 4, 4), float)[::-1])
    for name in OF_SCALAR + OF_VECTOR:
        text = f"{name}({'f' if name in OF_SCALAR else 'f, f, f'})"
        assert f"{name} cannot be taken on a curvilinear grid" in refusal(text, nodes=nodes)
    assert "ddz cannot be taken on a domain with two axes" in refusal("ddz(f)", (4, 4))
    assert "vorticity_x cannot be taken on a domain with two axes" in refusal("vorticity_x(f, f)", (4, 4))
    assert "curvature cannot be taken on a domain with one axis" in refusal("curvature(f)", 4)
    assert "a component for each axis, and the domain has three" in refusal("divergence(f, f)")
    assert "a component for each axis, and the domain has two" in refusal("q_criterion(f, f, f)", (4, 4))
    assert "vorticity_r needs a cylindrical or spherical" in refusal("vorticity_r(f, f, f)")
    assert "vorticity_theta needs a spherical" in refusal(
        "vorticity_theta(f, f, f)", origin=1, map="cylindrical"
    )
    assert "samples at radius 0" in refusal("laplacian(f)", map="cylindrical")
    assert "samples at a pole" in refusal(
        "laplacian(f)", origin=(1, np.pi / 4, 0), spacing=np.pi / 4, map="spherical"
    )
    assert "ddx cannot be taken in a batch" in refusal("ddx(f)", batch=0)
    assert "uses z" in refusal("ddx(f * z)", (4, 4))
    assert "ddx takes 1 argument, not 2" in refusal("ddx(f, f)")
    assert "more than 4 derivatives within" in refusal("ddx(ddx(ddx(ddx(ddx(f)))))")
    assert "more than 16 stored fields and derivatives" in refusal(
        "+".join(f"ddx(f**{n})" for n in range(17))
    )
