export default function addFlash() {}
