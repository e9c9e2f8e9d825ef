export const ABOUT = "Measures the depth";
