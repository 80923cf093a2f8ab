// The page of scripts/check-tint, which reads its verdicts from the console.

const say = (text) => text.split("\n").forEach((line) => console.log(`tint: ${line}`));

// The traversal has no entry point of its own. This is how an engine gives it one.
const TRAVERSAL_KERNEL = `
  @group(0) @binding(0) var<storage, read> tlas: array<u32>;
  @compute @workgroup_size(1) fn main() { _ = tlas_trace(TlasRay(), TLAS_ANY); }`;

// Warnings count too, as does a pipeline that is past the device's limits.
async function complaints(device, code) {
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length > 0) {
    const lines = code.split("\n");
    return messages.map(({ type, lineNum, message }) =>
      `  ${type}, line ${lineNum}: ${message}\n    ${lines[lineNum - 1]?.trim()}`);
  }
  return device.createComputePipelineAsync({ layout: "auto", compute: { module } })
    .then(() => [], (error) => [`  ${error.message}`]);
}

// A barrier that depends on a private variable, at the top of `main`.
function withNonUniformBarrier(code) {
  const planted = code.replace(/fn main\([^{]*\{/, "$& if planted == 0u { workgroupBarrier(); }");
  return `${planted}\nvar<private> planted: u32;`;
}

async function check() {
  const adapter = await navigator.gpu.requestAdapter();
  // With no limits asked for, the device has WebGPU's defaults.
  const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });
  device.onuncapturederror = (event) => event.preventDefault();

  const kernels = document.querySelectorAll('script[type="text/wgsl"]');
  let failures = 0;
  for (const { id, text } of kernels) {
    const code = id === "traversal.wgsl" ? text + TRAVERSAL_KERNEL : text;
    const found = await complaints(device, code);
    const planted = await complaints(device, withNonUniformBarrier(code));
    if (!planted.some((complaint) => complaint.includes("uniform control flow"))) {
      found.push("  a barrier that was planted in non-uniform flow was not reported");
    }
    if (found.length > 0) {
      failures += 1;
      say([`FAIL ${id}`, ...found].join("\n"));
    }
  }
  const verdict = failures === 0 && kernels.length > 0 ? "ok" : "FAIL";
  say(`${verdict}: ${kernels.length - failures} of ${kernels.length} kernels compile in Tint, ` +
    "and are rejected with a non-uniform barrier planted in them");
}

await check().catch((error) => say(`FAIL ${error}`));
window.close();
