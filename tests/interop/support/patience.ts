/** How long the person of the slow tests takes, from when the link or the tab first appears. */
export const SLOW_PERSON_SECONDS = 540;
