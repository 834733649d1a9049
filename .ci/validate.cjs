// Prints the errors and warnings that Khronos's validator finds in some .glb files, and fails if there are any.
const { readFileSync } = require("node:fs");
const { basename } = require("node:path");
const { validateBytes } = require("gltf-validator");

// The validator's severities. Those above are only remarks.
const SEVERITIES = ["error", "warning"];
const MOST_SHOWN = 10;

async function main(files) {
  for (const file of files) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    const faults = issues.messages.filter((message) => message.severity < SEVERITIES.length);
    console.log(`${basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const { severity, code, pointer, message } of faults.slice(0, MOST_SHOWN)) {
      console.log(`  ${SEVERITIES[severity]} ${code} at ${pointer}: ${message}`);
    }
    if (faults.length > 0) {
      process.exitCode = 1;
    }
  }
}

main(process.argv.slice(2)).catch((failure) => {
  console.error(failure);
  process.exitCode = 1;
});
