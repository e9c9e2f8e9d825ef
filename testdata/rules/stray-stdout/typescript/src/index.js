import dotenv from "dotenv";
import { report, serve } from "./library.js";

dotenv.config(); //~ stray-stdout

if (process.argv.includes("--help")) {
  console.log("usage: library [report | http]");
  process.exit(0);
}

console.log("starting"); //~ stray-stdout
if (process.argv[2] === "report") {
  report();
} else {
  await serve();
}
