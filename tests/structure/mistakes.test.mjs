// What the compiler says of the slips that people make with the macros.
import assert from "node:assert/strict";
import { test } from "node:test";
import { complaintsOf } from "./project.mjs";

const HEAD = '#include <tandem/query.h>\nTD_TRAIT(Lamp, "lamp", TD_F32(radius, 2));\n';

for (const compiler of ["cc", "clang-19"]) {
  const compile = (code) => complaintsOf([compiler, "-std=c17", "-xc"], HEAD + code);

  test(`${compiler} takes a comma after a list's last item`, () => {
    assert.equal(compile('TD_TRAIT(A, "a", TD_F32(r, 1), );\nvoid f(td_world *w) { TD_READ_EACH(w, it, TD_WITH(A, a), ) {} }'), "");
  });

  test(`${compiler} names what is no field or term, and what to write`, () => {
    const said = compile('TD_TRAIT(A, "a", TD_FLOAT(r, 1));\nvoid f(td_world *w) { TD_READ_EACH(w, it, Lamp) {} }\nTD_TRAIT(B, "b");');
    assert.match(said, /error: \(TD_FLOAT\(r, 1\)\) is not a field such as TD_F32/);
    assert.match(said, /error: \(Lamp\) is not .* TD_WITH\(Type, name\)/);
    assert.match(said, /B has no fields; declare it with TD_TAG/);
  });
}
