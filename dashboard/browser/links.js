// For a page that Streamlit draws: its links move within the dashboard, and an uploaded run is opened.

import { addressOf, navigate } from "./address.js";

export default ({ data }) => {
  if (data.replay) navigate(addressOf("replay", { run: data.replay }));
};
